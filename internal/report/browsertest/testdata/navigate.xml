<root BTCPP_format="4">
  <BehaviorTree ID="Main">
    <RecoveryNode name="NavigateWithRecovery" number_of_retries="6">
      <PipelineSequence name="NavigateWithReplanning">
        <SelectPlugin0 topic="plugin_0" default="the_usual_plugin_for_this_robot" chosen="{plugin_0}"/>
        <SelectPlugin1 topic="plugin_1" default="the_usual_plugin_for_this_robot" chosen="{plugin_1}"/>
        <SelectPlugin2 topic="plugin_2" default="the_usual_plugin_for_this_robot" chosen="{plugin_2}"/>
        <SelectPlugin3 topic="plugin_3" default="the_usual_plugin_for_this_robot" chosen="{plugin_3}"/>
        <SelectPlugin4 topic="plugin_4" default="the_usual_plugin_for_this_robot" chosen="{plugin_4}"/>
        <SelectPlugin5 topic="plugin_5" default="the_usual_plugin_for_this_robot" chosen="{plugin_5}"/>
        <SelectPlugin6 topic="plugin_6" default="the_usual_plugin_for_this_robot" chosen="{plugin_6}"/>
        <SelectPlugin7 topic="plugin_7" default="the_usual_plugin_for_this_robot" chosen="{plugin_7}"/>
        <SelectPlugin8 topic="plugin_8" default="the_usual_plugin_for_this_robot" chosen="{plugin_8}"/>
        <SelectPlugin9 topic="plugin_9" default="the_usual_plugin_for_this_robot" chosen="{plugin_9}"/>
        <SelectPlugin10 topic="plugin_10" default="the_usual_plugin_for_this_robot" chosen="{plugin_10}"/>
        <SelectPlugin11 topic="plugin_11" default="the_usual_plugin_for_this_robot" chosen="{plugin_11}"/>
        <SelectPlugin12 topic="plugin_12" default="the_usual_plugin_for_this_robot" chosen="{plugin_12}"/>
        <SelectPlugin13 topic="plugin_13" default="the_usual_plugin_for_this_robot" chosen="{plugin_13}"/>
        <SelectPlugin14 topic="plugin_14" default="the_usual_plugin_for_this_robot" chosen="{plugin_14}"/>
        <SelectPlugin15 topic="plugin_15" default="the_usual_plugin_for_this_robot" chosen="{plugin_15}"/>
        <SelectPlugin16 topic="plugin_16" default="the_usual_plugin_for_this_robot" chosen="{plugin_16}"/>
        <SelectPlugin17 topic="plugin_17" default="the_usual_plugin_for_this_robot" chosen="{plugin_17}"/>
        <SelectPlugin18 topic="plugin_18" default="the_usual_plugin_for_this_robot" chosen="{plugin_18}"/>
        <SelectPlugin19 topic="plugin_19" default="the_usual_plugin_for_this_robot" chosen="{plugin_19}"/>
        <Sequence name="Travel">
          <RecoveryNode name="FollowWithRecovery" number_of_retries="1">
            <FollowThePlannedPath path="{path}"/>
            <Sequence name="Clear"><WouldClearingHelp/><ClearTheLocalCostmap/></Sequence>
          </RecoveryNode>
          <DockAtTheChargingStation/>
        </Sequence>
      </PipelineSequence>
      <RoundRobin name="Recoveries" wrap_around="true"><Spin/><BackUp/><AskForHelp/></RoundRobin>
    </RecoveryNode>
  </BehaviorTree>
</root>
